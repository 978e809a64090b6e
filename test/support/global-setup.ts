import { prepareCheckout } from '../../bin/checkout.js';
import { findRos } from '../../src/ros/dds/environment.js';

export default async function setup() {
  // Workers and child processes run the compiled modules.
  await prepareCheckout();
  if (!findRos()) console.warn('Skipping the ROS 2 tests: no ROS 2 is sourced or installed.');
  if (!process.env.RAYROVER_SAMPLES) {
    console.warn('Skipping the tests on third-party sample files: RAYROVER_SAMPLES is not set.');
  }
}
