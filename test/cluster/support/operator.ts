import { api, named, run } from './kube.ts';
import { IMAGES, OPERATOR_NAMESPACE } from './settings.ts';

export const operatorChart = (verb, args = [], input) =>
  run('helm', ['-n', OPERATOR_NAMESPACE, verb, 'zhiyuan-operator', ...args], input);

export const installOperator = (verb = 'install', values = {}) =>
  operatorChart(verb, ['charts/zhiyuan-operator', '-f', '-'], JSON.stringify({ images: IMAGES, ...values }));

export const operatorPod = (name) => named(name, OPERATOR_NAMESPACE);

export const leader = async () => (await api.get('Lease', operatorPod('zhiyuan-operator'))).spec.holderIdentity ?? '';
