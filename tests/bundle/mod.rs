//! What is hashed is what was read, and a bundle reproduces a report with nothing else.

mod changing_files;
