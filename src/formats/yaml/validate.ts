export * from '../../core/validate.js';
