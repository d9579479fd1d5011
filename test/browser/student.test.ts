// The scenarios share one season, so they are one test file.
import { afterAll, afterEach, beforeAll } from 'vitest';
import { closeDevices, startProvince, stopProvince } from './province.ts';
import './shapes.ts';
import './mishaps.ts';
import './access.ts';

beforeAll(startProvince);
afterEach(closeDevices);
afterAll(stopProvince);
