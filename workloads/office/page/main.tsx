import { render } from 'preact';
import { resume } from './state/session.ts';
import { App } from './views/app.tsx';
// The console looks like the students' page, and adds to it.
import '../../web/page/styles/base.css';
import '../../web/page/styles/controls.css';
import '../../web/page/styles/status.css';
import './styles/controls.css';
import './styles/frame.css';
import './styles/data.css';
import './styles/slips.css';

await resume();

const root = document.getElementById('app') as HTMLElement;
root.textContent = '';
render(<App />, root);
