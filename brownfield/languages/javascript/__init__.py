"""JavaScript and TypeScript, with JSX and the scripts of Vue, Svelte and Astro components."""
