vim.cmd.runtime('ftplugin/bpmn.lua')
