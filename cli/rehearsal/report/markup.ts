import escapeHtml from 'escape-html';

export interface Markup {
  markup: string;
}

type Content = Markup | string | number | false | Content[];

function render(content: Content): string {
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === false) return '';
  return typeof content === 'object' ? content.markup : escapeHtml(String(content));
}

/** Whatever is put into the template stays text, unless it came from another such template. */
export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return { markup: String.raw({ raw: parts }, ...contents.map(render)) };
}

export function table([header = [], ...rows]: Content[][]): Markup {
  const cells = (row: Content[]): Markup[] => row.map((cell) => html`<td>${cell}</td>`);
  return html`<div class="table">
    <table>
      <tr>
        ${header.map((cell) => html`<th>${cell}</th>`)}
      </tr>
      ${rows.map(
        (row) =>
          html`<tr>
            ${cells(row)}
          </tr>`,
      )}
    </table>
  </div>`;
}
