"""Turn a config into a typed study, or say where its mistake is."""
