import sys
from pathlib import Path

if (source := Path(workflow.basedir) / "src").is_dir():
    sys.path.insert(0, str(source))  # a checkout runs its own code, installed or not


include: "workflow/rules/common.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        final_outputs(),
