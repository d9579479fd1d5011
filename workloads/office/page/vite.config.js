import { defineConfig } from 'vite';

export default defineConfig({
  build: {
    outDir: '../../../dist/pages/office',
    emptyOutDir: true,
    // The last Chrome for Windows 7, which county offices and schools still run.
    target: ['chrome109', 'safari15.4', 'firefox115'],
    assetsInlineLimit: 0,
    modulePreload: false,
  },
});
