"""Where the workflow's own files are: in the wheel, or at the top of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "_bundle" if (PACKAGE / "_bundle").is_dir() else PACKAGE.parents[1]
SNAKEFILE = ROOT / "Snakefile"
PAPERS_CONFIG = ROOT / "config" / "config.yaml"
STARTER = ROOT / "config" / "starter"
PROFILES = ROOT / "config" / "profiles"
