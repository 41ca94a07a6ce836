"""Split a study into jobs, and keep their results current and safe."""
