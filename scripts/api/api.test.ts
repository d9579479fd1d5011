import { readFileSync } from 'node:fs';
import { Validator } from '@seriousme/openapi-schema-validator';
import { expect, test } from 'vitest';
import { createApp } from '../../workloads/web/app.ts';
import { PROBLEM_STATUS } from '../../workloads/web/api.ts';
import { Cookies } from '../../workloads/web/cookies.ts';
import { apiFiles } from './generated.ts';
import { OPERATIONS, problemsOf } from './operations.ts';

const stored = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

const allRoutes = (stack) => stack.flatMap((layer) => layer.route ?? allRoutes(layer.handle.stack ?? []));

/** Express keeps no text of where a router is mounted, so each path is followed as a request would be. */
function routesFor(stack, method, path) {
  return stack.flatMap((layer) => {
    const match = layer.match(path);
    if (!match) return [];
    if (layer.route) return layer.route.methods[method] ? layer.route : [];
    return routesFor(layer.handle.stack ?? [], method, path.slice(match.path.length));
  });
}

test('the stored document and page are what `npm run generate` makes', () => {
  for (const [path, text] of Object.entries(apiFiles())) expect(stored(path), path).toBe(text);
});

test('the document is valid OpenAPI', async () => {
  expect(await new Validator().validate(stored('docs/openapi.yaml'))).toEqual({ valid: true });
});

test('each operation is a route of the server, and the server has no other', () => {
  const web = { cookies: new Cookies(['key'], false) };
  const { stack } = createApp(web, { proxyHops: 0, secure: false }, undefined).router;
  const reached = OPERATIONS.flatMap(({ method, path }) => {
    const routes = routesFor(stack, method, path.replace(/[{}]/g, ''));
    expect(routes, `${method} ${path}`).toHaveLength(1);
    return routes;
  });
  expect(allRoutes(stack).flatMap((route) => (reached.includes(route) ? [] : route.path))).toEqual([]);
});

test('each problem code belongs to some operation', () => {
  expect(new Set(OPERATIONS.flatMap(problemsOf))).toEqual(new Set(Object.keys(PROBLEM_STATUS)));
});
