# yaml-language-server: $schema=../schemas/robot.schema.json
# The default robot: two driven wheels and two casters.
# "rayrover init" writes a file for your own robot. docs/reference/robot-file.md lists every key.
format_version: 1

robot:
  name: 2wd

kinematics:
  base_type: 2wd # 2wd, 4wd or mecanum
  wheel_diameter: 0.1 # m
  lr_wheels_distance: 0.271 # m, between the middles of the tyres
  max_rpm: 140 # of the wheel, unloaded, at the motor's rated voltage
  max_rpm_ratio: 0.8 # commands may use this much of it; the rest is the PID's reserve
  motor_operating_voltage: 12 # V, the motor's rating
  motor_power_max_voltage: 12 # V, the supply; less than the rating slows the motor
  pid: { kp: 1.0, ki: 0.5, kd: 0.1 } # PWM counts per rpm of error, at 50 Hz

base_controller:
  simulation:
    robot_radius: 0.2 # m, of the disc that bumps into walls
    robot_mass: 3.5 # kg; a heavier robot is slower to start and stop
    motor_stall_amps: 2.5 # A, from the motor's data sheet
    wheel_noise_rpm: 1.0 # peak encoder noise, which makes odometry drift
  pins:
    battery: { min_v: 9.9, max_v: 12.6, capacity_ah: 5 } # empty, full, and size

geometry:
  laser: { x: 0, y: 0, yaw: 0 } # m and rad from base_link, which is midway between the wheels
