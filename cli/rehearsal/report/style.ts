import { html } from './markup.ts';

// prettier-ignore
export const STYLE = html`<style>
  :root { --ink: #1c2430; --soft: #586374; --rule: #dfe3ea; --good: #146c3a; --bad: #b3261e; }
  body { margin: 0 auto; padding: 28px 20px 48px; max-width: 1200px; color: var(--ink); background: #f6f7f9;
    font: 15px/1.5 system-ui, sans-serif; print-color-adjust: exact; }
  h1 { margin: 0; font-size: 26px; }
  h2 { margin: 32px 0 10px; font-size: 18px; }
  p { margin: 6px 0; }
  .soft { color: var(--soft); font-size: 13.5px; }
  .good { color: var(--good); }
  .bad { color: var(--bad); }
  .verdict, .tile, figure, .table { margin: 0; border: 1px solid var(--rule); border-radius: 8px; background: #fff;
    break-inside: avoid; }
  .verdict { margin: 18px 0 12px; padding: 12px 18px; border-left: 6px solid; }
  .verdict b { font-size: 20px; }
  .verdict p { color: var(--ink); }
  .tiles, .plots, .pair { display: grid; gap: 12px; align-items: start;
    grid-template-columns: repeat(auto-fit, minmax(min(var(--least), 100%), 1fr)); }
  .tiles { --least: 150px; }
  .plots { --least: 320px; grid-template-columns: repeat(auto-fill, minmax(min(var(--least), 100%), 1fr)); }
  .pair { --least: 460px; gap: 0 12px; }
  .tile { padding: 10px 16px; }
  .tile b { display: block; font-size: 24px; }
  figure { padding: 10px 8px 6px; }
  figcaption { display: flex; flex-wrap: wrap; gap: 0 10px; padding: 0 8px 4px; font-size: 13px; }
  figcaption b { margin-right: auto; }
  svg { display: block; }
  svg text { fill: var(--soft); font-size: 11px; }
  .band { fill: #f1f4f9; }
  .grid { stroke: var(--rule); }
  .line { fill: none; stroke: var(--colour); stroke-width: 1.8; stroke-linejoin: round; stroke-linecap: round; }
  .key::before { content: ''; display: inline-block; width: 12px; margin-right: 4px; vertical-align: middle;
    border-top: 3px solid var(--colour); }
  .c0 { --colour: #1f5fbf; } .c1 { --colour: #e08a00; } .c2 { --colour: #b05aa8; }
  .table { overflow-x: auto; }
  .table + .table { margin-top: 12px; }
  table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
  th, td { padding: 7px 10px; text-align: right; }
  th { color: var(--soft); font-size: 12.5px; vertical-align: bottom; }
  td { border-top: 1px solid var(--rule); white-space: nowrap; }
  th:first-child, td:first-child { text-align: left; }
  dl { display: grid; grid-template-columns: max-content 1fr; gap: 4px 20px; margin: 0; font-size: 14px; }
  dt { color: var(--soft); }
  dd { margin: 0; overflow-wrap: anywhere; }
</style>`;
