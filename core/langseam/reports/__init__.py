"""What is written from nothing: one module a report, each turning a Work into the bytes of a file."""
