-- Registers the debugger with nvim-dap.
local M = {}

---@param name string
---@param details? table
---@return table
local function configuration(name, details)
  return vim.tbl_extend('error', { type = 'bpmn', request = 'launch', name = name, program = '${file}' }, details or {})
end

--- What nvim-dap offers to start in a buffer, besides the user's own configurations.
---@param buffer integer
---@return table[]
local function configurations(buffer)
  if vim.bo[buffer].filetype == 'bpmn' then
    return { configuration('Debug this process') }
  end
  local function has_cases()
    return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false)):find('"testCases"', 1, true)
  end
  if vim.bo[buffer].filetype == 'json' and has_cases() then
    return { configuration('Debug the case at the cursor', { line = vim.fn.line('.') }) }
  end
  return {}
end

--- Does nothing without nvim-dap, and keeps an adapter that the user has defined.
---@param buffer integer A buffer that has just got its filetype.
function M.register(buffer)
  if not package.loaded.dap and #configurations(buffer) == 0 then
    return
  end
  local is_installed, dap = pcall(require, 'dap')
  if not is_installed then
    return
  end
  dap.adapters.bpmn = dap.adapters.bpmn
    or function(start)
      start({ type = 'executable', command = require('bpmn.server').binary(), args = { 'debug' } })
    end
  dap.providers.configs.bpmn = configurations
end

return M
