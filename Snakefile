import os
import sys
from pathlib import Path

# A checkout and its jobs run the checkout's own code, whatever is installed.
if (source := Path(str(workflow.current_basedir)) / "src").is_dir():
    sys.path.insert(0, str(source))
    paths = [str(source), os.environ.get("PYTHONPATH")]
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, paths)))


include: "workflow/rules/common.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        final_outputs,
