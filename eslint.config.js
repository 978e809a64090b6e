import eslint from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** From the top down. A folder may import only from the rows beneath its own. */
const LAYERS = [
  ['src/cli'],
  ['benchmarks'],
  ['src/scenario'],
  ['launch'],
  ['src/launcher'],
  ['nodes'],
  ['src/runtime', 'src/hardware', 'src/config'],
  ['src/robot', 'src/sensors'],
  ['src/raycast'],
  ['src/world'],
  ['src/core'],
];
const MODELS = ['src/robot', 'src/sensors', 'src/world'];
const ROS_BINDING = 'src/ros/dds/binding.ts';

function importRules(folder, row) {
  const closed = LAYERS.slice(0, row + 1)
    .flat()
    .filter((other) => other !== folder)
    .map((other) => other.replace('src/', ''));
  const patterns = [
    { regex: '^rclnodejs', allowTypeImports: true, message: `Only ${ROS_BINDING} loads it.` },
  ];
  if (closed.length > 0) {
    patterns.push({
      regex: `^(\\.\\./)+(src/)?(${closed.join('|')})/`,
      message: `${folder} may import only from the layers beneath it.`,
    });
  }
  if (MODELS.includes(folder)) {
    patterns.push({ regex: '^node:', message: 'Models do no I/O and read no clock.' });
  }
  return {
    files: [`${folder}/**/*.ts`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
}

export default defineConfig(
  { ignores: ['dist', '.rayrover', '**/build'] },
  eslint.configs.recommended,
  tseslint.configs.strict,
  {
    files: ['{ament,bin,src,nodes,launch,benchmarks,tools,web}/**/*.{js,ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { 'no-undef': 'off' },
  },
  {
    files: ['{src,nodes,launch,benchmarks,tools,web}/**/*.{ts,tsx}'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  LAYERS.flatMap((folders, row) => folders.map((folder) => importRules(folder, row))),
);
