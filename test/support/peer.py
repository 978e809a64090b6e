"""An rclpy node that a test steers with JSON lines on stdin, and that reports likewise."""

import importlib
import json
import math
import os
import select
import sys

import rclpy
from rclpy.action import ActionClient, ActionServer
from rclpy.executors import ExternalShutdownException, SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy


def load(name):
    package, kind, interface = name.split("/")
    return getattr(importlib.import_module(f"{package}.{kind}"), interface)


def plain(value):
    """A message as JSON data. Numbers that JSON lacks become text."""
    if hasattr(value, "get_fields_and_field_types"):
        return {field: plain(getattr(value, field)) for field in value.get_fields_and_field_types()}
    if isinstance(value, bytes):
        return value[0]
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    return value


def fill(message, values):
    for field, value in values.items():
        current = getattr(message, field)
        if isinstance(value, dict):
            fill(current, value)
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            package, name = message.get_fields_and_field_types()[field][9:-1].split("/")
            setattr(message, field, [fill(load(f"{package}/msg/{name}")(), item) for item in value])
        elif isinstance(current, bytes):
            setattr(message, field, bytes([value]))
        else:
            setattr(message, field, float(value) if isinstance(current, float) else value)
    return message


def report(**data):
    print(json.dumps(data), flush=True)


class Peer:
    def __init__(self, node, executor):
        self.node = node
        self.executor = executor
        self.senders = {}
        self.clients = {}

    def subscribe(self, topic, type, reliable=True, latched=False):
        qos = QoSProfile(
            depth=200,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
        )

        def receive(message, info=None):
            sent = info and info["source_timestamp"] / 1e9
            report(topic=topic, message=plain(message), sent=sent)

        # Humble's rclpy does not say when a message was sent.
        plain_only = os.environ.get("ROS_DISTRO") == "humble"
        callback = receive if plain_only else lambda message, info: receive(message, info)
        self.node.create_subscription(load(type), topic, callback, qos)

    def send(self, topic, type, message, latched=False, stamped=False, reliable=True, silent=False):
        """Repeats a message at 20 Hz, in place of the last on that topic."""
        self.hush(topic)
        durability = DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE
        reliability = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        qos = QoSProfile(depth=10, durability=durability, reliability=reliability)
        publisher = self.node.create_publisher(load(type), topic, qos)
        filled = fill(load(type)(), message)

        def publish():
            if stamped:
                for part in getattr(filled, "transforms", [filled]):
                    part.header.stamp = self.node.get_clock().now().to_msg()
            if not silent:
                publisher.publish(filled)

        timer = self.node.create_timer(0.05, publish)
        self.senders[topic] = (publisher, timer)

    def hush(self, topic):
        if topic in self.senders:
            publisher, timer = self.senders.pop(topic)
            self.node.destroy_timer(timer)
            self.node.destroy_publisher(publisher)

    def call(self, name, type, request):
        client = self.node.create_client(load(type), name)
        client.wait_for_service(20)
        # A reply is lost if the server has not yet discovered the client, so the call is repeated.
        for _ in range(10):
            future = client.call_async(fill(load(type).Request(), request))
            self.executor.spin_until_future_complete(future, 2)
            if future.done():
                return plain(future.result())

    def call_once(self, name, type, request):
        """For a request that must not be repeated."""
        if name not in self.clients:
            self.clients[name] = self.node.create_client(load(type), name)
            while not self.clients[name].service_is_ready():
                self.rest(0.01)
            self.rest(0.05)
        return plain(self.wait(self.clients[name].call_async(fill(load(type).Request(), request))))

    def rest(self, seconds):
        self.executor.spin_until_future_complete(rclpy.Future(), seconds)

    def wait(self, future):
        self.executor.spin_until_future_complete(future, 30)
        return future.result()

    def send_goal(self, name, type, goal, cancel=False):
        """Sends a goal, and sees it to its end. It is cancelled on its first feedback, if asked."""
        if name not in self.clients:
            self.clients[name] = ActionClient(self.node, load(type), name)
            self.clients[name].wait_for_server(20)
            self.rest(0.2)
        heard = []
        handle = self.wait(
            self.clients[name].send_goal_async(
                fill(load(type).Goal(), goal), lambda one: heard.append(plain(one.feedback))
            )
        )
        while cancel and not heard:
            self.executor.spin_once(0.01)
        canceled = plain(self.wait(handle.cancel_goal_async())) if cancel else None
        ended = plain(self.wait(handle.get_result_async()))
        return {**ended, "feedback": heard, "canceled": canceled}

    def serve_action(self, name, type, feedback, result):
        def execute(handle):
            handle.publish_feedback(fill(load(type).Feedback(), feedback))
            handle.succeed()
            return fill(load(type).Result(), result)

        ActionServer(self.node, load(type), name, execute)

    def serve(self, name, type, response):
        self.node.create_service(load(type), name, lambda _, blank: fill(blank, response))

    def publishers(self, topic):
        return [
            {
                "node": info.node_name,
                "reliable": info.qos_profile.reliability == ReliabilityPolicy.RELIABLE,
                "latched": info.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL,
            }
            for info in self.node.get_publishers_info_by_topic(topic)
        ]

    def subscriptions(self, node):
        """What `ros2 node info` lists under Subscribers."""
        return sorted(name for name, _ in self.node.get_subscriber_names_and_types_by_node(node, "/"))

    def nodes(self):
        found = self.node.get_node_names_and_namespaces()
        return sorted(f"{namespace.rstrip('/')}/{name}" for name, namespace in found)

    def topics(self):
        return {name: types for name, types in self.node.get_topic_names_and_types()}


def main():
    rclpy.init(args=[*sys.argv, "--ros-args", "--disable-external-lib-logs"])
    node = rclpy.create_node("peer")
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    peer = Peer(node, executor)
    pending = b""
    while True:
        executor.spin_once(0.01)
        if not select.select([0], [], [], 0)[0]:
            continue
        received = os.read(0, 65536)
        if not received:
            return
        *lines, pending = (pending + received).split(b"\n")
        for line in lines:
            method, arguments = json.loads(line)
            report(result=getattr(peer, method)(**arguments))


try:
    main()
except (KeyboardInterrupt, ExternalShutdownException):
    pass
