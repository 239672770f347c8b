// Tell require.js where the widgets' modules are. Left to guess, it would ask a CDN.
requirejs.config({
  baseUrl: new URL("vendor/", document.currentScript.src).href,
  // These modules are all inside embed-amd.js, but each looks for its icon font beside itself.
  paths: {
    "@jupyter-widgets": "@jupyter-widgets/html-manager/dist",
    "@jupyter-widgets/html-manager/dist": "@jupyter-widgets/html-manager/dist",
  },
});
