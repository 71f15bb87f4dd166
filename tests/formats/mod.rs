//! Files as people have them, specs as people type them, and what is said when either is wrong.

mod builds;
mod check;
mod column_types;
mod damage;
mod identity;
mod indexes;
mod init;
mod loci;
mod messages;
mod parquet_rows;
mod samples;
mod schema;
mod spellings;
mod statistics;
mod study;
mod tissues;
mod unread_columns;
