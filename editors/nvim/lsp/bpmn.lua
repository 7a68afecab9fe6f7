-- The paths of the JSON files that the server knows, as Lua patterns.
local JSON_FILES = { '%.form$', '/%.camunda/element%-templates/.*%.json$', '%.test%.json$' }

--- Whether the beginning of a buffer has test cases, whatever its name.
---@param buffer integer
---@return boolean
local function has_test_cases(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, 200, false)):find('"testCases"', 1, true) ~= nil
end

---@type vim.lsp.Config
return {
  cmd = { require('bpmn.server').find_binary(), 'serve' },
  filetypes = { 'bpmn', 'dmn', 'json' },
  root_markers = { 'bpmn-lsp.toml', '.bpmnlintrc', '.git' },
  -- It attaches only if `on_dir` is called. Without a folder, the markers decide.
  root_dir = function(buffer, on_dir)
    local path = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer))
    local function fits(pattern)
      return path:match(pattern)
    end
    if vim.bo[buffer].filetype ~= 'json' or vim.iter(JSON_FILES):any(fits) or has_test_cases(buffer) then
      on_dir()
    end
  end,
  handlers = require('bpmn.picture').handlers,
  -- Neovim 0.11 pulls diagnostics only after a change, and so would miss those that a save or a setting brings.
  before_init = function(params)
    if not vim.tbl_get(params.capabilities, 'workspace', 'diagnostics', 'refreshSupport') then
      params.capabilities.textDocument.diagnostic = nil
    end
  end,
}
