"""What a tool gets from a tree, read from native files alone. It knows no source and no plan."""
