"""What only the site and the notebooks that it hands out need."""
