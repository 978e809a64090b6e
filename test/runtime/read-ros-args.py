"""Prints what rcl makes of each command line in a JSON list: the node, two names and parameters."""
import json
import sys

import rclpy

rclpy.init(args=[])
results = []
for words in json.loads(sys.argv[1]):
    try:
        node = rclpy.create_node(
            'base',
            cli_args=words,
            start_parameter_services=False,
            automatically_declare_parameters_from_overrides=True,
        )
    except Exception:
        results.append('refused')
        continue
    values = {name: one.value for name, one in node.get_parameters_by_prefix('').items()}
    values.pop('use_sim_time')
    values.pop('start_type_description_service', None)
    names = [node.resolve_topic_name('scan'), node.resolve_service_name('scan')]
    results.append([node.get_fully_qualified_name(), *names, values])
    node.destroy_node()
# JSON has no words for these numbers.
print(json.dumps(json.loads(json.dumps(results), parse_constant=lambda word: f'<{word}>')))
