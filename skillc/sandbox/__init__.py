"""What `skillc run` and `skillc test --clients` share to start a program in isolation."""
