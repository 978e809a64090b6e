export type { Joint } from '../../model/links.js';
