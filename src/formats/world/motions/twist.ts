import { z } from 'zod';
import { driftMotion } from '../../../world/motion/drift.js';
import { MAX_RATE } from '../../../world/motion/itinerary.js';
import { numeric } from '../../yaml/validate.js';
import { defineMotion } from './kind.js';

const rate = numeric(z.number().min(-MAX_RATE).max(MAX_RATE)).default(0);

export const twist = defineMotion('twist', { vx: rate, vy: rate, wz: rate }, driftMotion);
