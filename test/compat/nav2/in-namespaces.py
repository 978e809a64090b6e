"""Prints the topics that nodes would hear in each namespace, from the params files in a folder."""
import json
import re
import sys

import rclpy
import yaml

folder, *namespaces = sys.argv[1:]


def heard(file, namespace, name, parameter):
    node = rclpy.create_node(
        name,
        namespace=namespace,
        cli_args=['--ros-args', '--params-file', str(file)],
        automatically_declare_parameters_from_overrides=True,
    )
    topic = node.resolve_topic_name(node.get_parameter(parameter).value)
    node.destroy_node()
    return topic


def topics(namespace):
    # Stands in for nav2_bringup, which nests the file under the namespace and then substitutes.
    with open(f'{folder}/nav2') as written:
        nodes = yaml.safe_load(written)
    text = yaml.dump({namespace: nodes} if namespace else nodes)
    text = text.replace('$(var namespace)', namespace)
    nav2 = f'{folder}/nested'
    with open(nav2, 'w') as nested:
        nested.write(re.sub(r'\$\(eval "(.*)"\)', lambda found: eval(found[1]), text))
    return [
        *(
            heard(nav2, f'{namespace}/{costmap}', costmap, 'obstacle_layer.scan.topic')
            for costmap in ['local_costmap', 'global_costmap']
        ),
        heard(nav2, namespace, 'amcl', 'scan_topic'),
        heard(f'{folder}/slam', namespace, 'slam_toolbox', 'scan_topic'),
        heard(f'{folder}/ekf', namespace, 'ekf_filter_node', 'odom0'),
    ]


rclpy.init(args=[])
# It keeps DDS up between the others.
keeper = rclpy.create_node('keeper')
print(json.dumps([topics(namespace) for namespace in namespaces]))
