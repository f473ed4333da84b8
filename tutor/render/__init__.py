"""Values as Rich renderables."""
