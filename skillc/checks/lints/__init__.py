"""What makes a skill fail although it compiles. Only `skillc check` runs these, never a build."""
