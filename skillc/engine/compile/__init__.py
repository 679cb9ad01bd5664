"""The stages from declared skills to checked outputs: resolve, place, render and check."""
