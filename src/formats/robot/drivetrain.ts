import type { Drivetrain } from '../../model/robot.js';
import { readBattery } from './power.js';
import type { RobotFile } from './schema.js';

const USUAL_COUNTS_PER_TURN = 4000;

function readEncoderTicks({ kinematics, base_controller }: RobotFile): number {
  const { encoder_ticks: ticks } = base_controller.simulation;
  if (ticks !== true) return Number(ticks);
  const {
    counts_per_rev: counts,
    encoder_ppr: pulses = 0,
    quadrature = 4,
    gear_ratio: ratio = 1,
  } = kinematics;
  return counts || pulses * quadrature * ratio || USUAL_COUNTS_PER_TURN;
}

/** Gathers the drivetrain's figures, which a robot file spreads over three blocks. */
export function readDrivetrain(file: RobotFile): Drivetrain {
  const { kinematics, base_controller } = file;
  const { simulation } = base_controller;
  const { kp, ki, kd, pwm_deadzone: deadZone } = kinematics.pid;
  const supply = kinematics.motor_power_max_voltage / kinematics.motor_operating_voltage;
  return {
    kinematics: {
      baseType: kinematics.base_type,
      wheelDiameter: kinematics.wheel_diameter,
      track: kinematics.lr_wheels_distance,
      wheelbase: kinematics.fr_wheels_distance,
      angularScale: kinematics.angular_scale,
      maxRpmRatio: kinematics.max_rpm_ratio,
      mass: simulation.robot_mass,
    },
    motor: {
      noLoadRpm: kinematics.max_rpm * Math.min(supply, 1),
      gearEfficiency: simulation.gear_efficiency,
      gearDrag: simulation.gear_drag_rpm,
      driverDrop: simulation.driver_drop,
      driverResistance: simulation.driver_resistance,
      stallCurrent: simulation.motor_stall_amps,
      currentLimit: simulation.driver_current_limit || Infinity,
      stallDuty: simulation.stall_duty,
      breakawayDuty: simulation.breakaway_duty ?? simulation.stall_duty,
      encoderNoiseRpm: simulation.wheel_noise_rpm,
    },
    pid: { kp, ki, kd, maxPwm: 2 ** kinematics.pwm_bits - 1, deadZone },
    battery: readBattery(base_controller),
    wheelErrors: {
      slip: simulation.wheel_slip,
      sizeErrors: simulation.wheel_size_error ?? [0, 0, 0, 0],
      encoderTicks: readEncoderTicks(file),
    },
  };
}
