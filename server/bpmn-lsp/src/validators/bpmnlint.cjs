// A validator that runs the rules of a .bpmnlintrc with the project's own bpmnlint and plugins.
// Its arguments are the file's path, the names of the rules that run natively, joined by commas, and the user's
// working folder.
const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');

const SEVERITIES = { warn: 'warning', warning: 'warning', info: 'info' };

async function main(configPath, nativeRules, workingFolder) {
  // Stdout is for findings, whatever a plugin logs.
  console.log = console.info = console.error;
  const fromProject = createRequire(configPath);
  const config = JSON.parse(readFileSync(configPath, 'utf8').replace(/^\uFEFF/, ''));
  // Camunda's rule sets select a profile instead, so their plugin need not be installed.
  const isCamundas = (name) => /^(plugin:)?(bpmnlint-plugin-)?camunda-compat\//.test(name);
  const parents = [config.extends ?? []].flat();
  config.extends = parents.filter((name) => !isCamundas(name));
  // A set that only a shared configuration extends is not seen from outside, so the plugin runs its rules.
  const isReplaced = (name) => isCamundas(name) && (parents.some(isCamundas) || name in (config.rules ?? {}));

  const { Linter } = fromProject('bpmnlint');
  const NodeResolver = fromProject('bpmnlint/lib/resolver/node-resolver');
  const linter = new Linter({ resolver: new NodeResolver({ require: fromProject }) });
  const native = nativeRules.split(',');
  const configured = Object.entries(await linter.resolveConfiguredRules(config));
  const rules = Object.fromEntries(configured.filter(([name]) => !native.includes(name) && !isReplaced(name)));

  const reports = await linter.lint(await readModel(fromProject, workingFolder, config), { rules });
  const findings = Object.entries(reports).flatMap(([code, list]) =>
    list.map(({ id, message, category }) => ({ code, element: id, message, severity: SEVERITIES[category] })),
  );
  process.stdout.write(JSON.stringify(findings));
}

async function readModel(fromProject, workingFolder, config) {
  const reader = createRequire(fromProject.resolve('bpmnlint')).resolve('bpmn-moddle');
  const exported = await import(pathToFileURL(reader));
  const BpmnModdle = exported.BpmnModdle ?? exported.default.BpmnModdle ?? exported.default;
  // bpmnlint looks from the working folder. An editor's may be anywhere, so the file's own folder comes next.
  const load = (name) => {
    try {
      return createRequire(join(workingFolder, 'index.js'))(name);
    } catch (error) {
      if (error.code !== 'MODULE_NOT_FOUND') throw error;
      return fromProject(name);
    }
  };
  const extensions = Object.entries(config.moddleExtensions ?? {}).map(([key, name]) => [key, load(name)]);
  return (await new BpmnModdle(Object.fromEntries(extensions)).fromXML(readFileSync(0, 'utf8'))).rootElement;
}

main(...process.argv.slice(1)).catch((error) => {
  console.error(String(error.message).split('\n')[0]);
  process.exitCode = 2;
});
