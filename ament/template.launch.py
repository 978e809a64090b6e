"""Runs one of rayrover's launch descriptions. The build fills in NAME and ARGUMENTS."""

import os

from ament_index_python.packages import get_package_prefix
from launch import LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    GroupAction,
    OpaqueFunction,
    Shutdown,
)

NAME = ""
# Each is a name, a default and a description.
ARGUMENTS = []


def namespace_within(pushed, own):
    """Nav2's launch files both push a namespace and pass it on, and mean it once."""
    if own.startswith("/") and own != "/":
        return own
    pushed, own = "/" + pushed.strip("/"), own.strip("/")
    return pushed if not own or pushed.endswith("/" + own) else f"{pushed.rstrip('/')}/{own}"


def given_arguments(configurations):
    """What the command line and the including files have set. The rest is left to rayrover."""
    names = [name for name, _, _ in ARGUMENTS]
    # On rayrover's in-process bus, the other nodes of this launch would hear nothing.
    given = {"ros": "true"}
    for parameter in configurations.get("global_params", []):
        if isinstance(parameter, tuple) and parameter[0] == "use_sim_time" and parameter[0] in names:
            given["use_sim_time"] = parameter[1]
    given.update({name: configurations[name] for name in names if configurations.get(name)})
    pushed = configurations.get("ros_namespace", "")
    if pushed.strip("/"):
        given["namespace"] = namespace_within(pushed, given.get("namespace", ""))
    rules = [f"{source}:={target}" for source, target in configurations.get("ros_remaps", [])]
    if rules:
        given["remaps"] = ",".join(filter(None, [given.get("remaps"), *rules]))
    return given


def end_launch(event, context):
    if context.is_shutdown:
        return None
    if event.returncode != 0:
        # Only an exception gives ros2 launch a failing status. It stops the other nodes too.
        raise RuntimeError(f"rayrover ended with status {event.returncode}; its reason is above.")
    return Shutdown(reason="rayrover ended")


def start(context):
    program = os.path.join(get_package_prefix("rayrover"), "lib", "rayrover", "rayrover")
    given = given_arguments(context.launch_configurations)
    process = ExecuteProcess(
        cmd=[program, "launch", NAME, *(f"{name}:={value}" for name, value in given.items())],
        name="rayrover",
        output="screen",
        # rayrover takes up to 10 s to stop a child that resists.
        sigkill_timeout="15",
        on_exit=end_launch,
    )
    return [process]


def generate_launch_description():
    declarations = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, default, description in ARGUMENTS
    ]
    # Declared after the start, so that a default does not count as given, and in a scope, so that
    # it does not replace the default of a file that is included later, such as Nav2's params_file.
    return LaunchDescription([GroupAction([OpaqueFunction(function=start), *declarations])])
