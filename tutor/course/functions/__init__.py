"""The functions that lessons may call: every public function defined in the modules of this package."""
