"""Looks in the sourced prefixes, then among the source packages that rayrover found."""

import json
import os


def get_package_share_directory(name):
    for prefix in filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)):
        share = os.path.join(prefix, "share", name)
        if os.path.isdir(share):
            return share
    sources = json.loads(os.environ["RAYROVER_SOURCE_PACKAGES"])
    if name not in sources:
        raise LookupError(f"no ROS package [{name}]")
    return sources[name]
