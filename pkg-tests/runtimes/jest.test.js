import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { EXPECTED } from './support/expected.js';
import { Project, toolFile, versionOf } from './support/project.js';

const project = Project.fromTemplate('jest');
writeFileSync(project.path('expected.json'), JSON.stringify({ ...EXPECTED, streamed: undefined }));

for (const testEnvironment of ['jsdom', 'node']) {
  test(`Jest ${versionOf('jest')} in its ${testEnvironment} environment, with no transform`, () => {
    const config = JSON.stringify({ testEnvironment, transform: {}, testTimeout: 120_000, watchman: false });
    const report = JSON.parse(project.node(toolFile('jest', 'bin', 'jest.js'), '--json', '--config', config));
    assert.deepEqual([report.numPassedTests, report.numTotalTests], [4, 4]);
  });
}
