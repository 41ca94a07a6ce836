"""Print the JSON Schema of a config, for editors to complete and check it with."""

import json

from mixmedoids.study.spec.models import StudyEntry

if __name__ == "__main__":
    print(json.dumps(StudyEntry.model_json_schema(), indent=1))
