"""What wraps the stages to spare them work. Without it a build gives the same."""
