"""Prints what rcl gives some nodes from each params file: Python's repr of every value."""
import json
import sys

import rclpy

NODES = {
    'Nav2': [
        '/amcl',
        '/controller_server',
        '/velocity_smoother',
        '/local_costmap/local_costmap',
        '/global_costmap/global_costmap',
    ],
    'robot_localization': ['/ekf_filter_node'],
    'SLAM': ['/slam_toolbox'],
}


def parameters_of(full_name, file):
    namespace, name = full_name.rsplit('/', 1)
    node = rclpy.create_node(
        name,
        namespace=namespace,
        cli_args=['--ros-args', '--params-file', file],
        enable_rosout=False,
        start_parameter_services=False,
        automatically_declare_parameters_from_overrides=True,
    )
    values = {key: repr(one.value) for key, one in node.get_parameters_by_prefix('').items()}
    node.destroy_node()
    return values


def nodes_in(file):
    with open(file, encoding='utf8') as text:
        title = text.readline()
    return next(nodes for word, nodes in NODES.items() if title.startswith(f'# {word}'))


rclpy.init(args=[])
# It keeps DDS up between the others.
keeper = rclpy.create_node('keeper')
files = sys.argv[1:]
print(json.dumps([{node: parameters_of(node, file) for node in nodes_in(file)} for file in files]))
