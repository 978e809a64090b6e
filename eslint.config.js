import eslint from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';
import { layers } from './eslint.imports.js';

const ROS_BINDING = {
  regex: '^rclnodejs',
  allowTypeImports: true,
  message: 'Only src/ros/dds/binding.ts loads it.',
};
const NO_IO = { regex: '^node:', message: 'Models do no I/O and read no clock.' };
const FUNCTION_NAME =
  'FunctionDeclaration > .id, MethodDefinition > .key, VariableDeclarator[init.type=/Function/] > .id';

const restrictImports = (...patterns) => ({
  '@typescript-eslint/no-restricted-imports': ['error', { patterns }],
});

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
    plugins: { rayrover: { rules: { layers } } },
    rules: {
      'rayrover/layers': 'error',
      ...restrictImports(ROS_BINDING),
      'no-restricted-syntax': [
        'error',
        {
          selector: `:matches(${FUNCTION_NAME})[name=/[a-z]Of$/]`,
          message: 'Say what it does: read, load, find, or the name of what it computes.',
        },
      ],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  { files: ['src/raycast/**'], rules: { 'no-restricted-syntax': 'off' } },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    files: ['src/{physics,drive,power,sensors,model,world}/**'],
    rules: restrictImports(ROS_BINDING, NO_IO),
  },
);
