-- The subcommands of `:Bpmn`.
local server = require('bpmn.server')

local M = {}

---@class bpmn.Subcommand
---@field run fun(rest: string, buffer: integer) `rest` is all that follows the subcommand's name.
---@field complete? fun(lead: string): string[]

local TARGETS = { 'plain', 'camunda7', 'camunda8', 'flowable' }

---@param lead string
---@param words string[]
---@return string[]
local function starting_with(lead, words)
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, words)
end

---@param buffer integer
local function follow_cursor(buffer)
  local function send()
    if server.client(buffer) and vim.api.nvim_get_current_buf() == buffer then
      server.command(buffer, 'bpmn.previewCursor', { position = server.cursor() })
    end
  end
  local group = vim.api.nvim_create_augroup('bpmn.preview.' .. buffer, {})
  vim.api.nvim_create_autocmd({ 'CursorMoved', 'CursorMovedI' }, { group = group, buffer = buffer, callback = send })
  send()
end

---@param rest string
---@param buffer integer
local function preview(rest, buffer)
  server.command(buffer, 'bpmn.preview', { open = false }, function(result)
    vim.b[buffer].bpmn_preview_url = result.url
    follow_cursor(buffer)
    if rest == 'url' or not vim.ui.open(result.url) then
      vim.notify('bpmn: the preview is at ' .. result.url)
    end
  end)
end

---@param rest string
---@param buffer integer
local function new(rest, buffer)
  local target, name = rest:match('^(%S*)%s*(.*)$')
  if not vim.list_contains(TARGETS, target) then
    target, name = 'plain', rest
  end
  local call = { server.binary(), 'new', '-', '--name=' .. (name ~= '' and name or 'Process') }
  if target ~= 'plain' then
    table.insert(call, '--target=' .. target)
  end
  local made = vim.system(call, { text = true }):wait()
  if made.code ~= 0 then
    return server.complain(vim.trim(made.stderr))
  end
  if vim.fn.wordcount().words > 0 then
    vim.cmd.new()
    buffer = vim.api.nvim_get_current_buf()
  end
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(made.stdout, '\n', { trimempty = true }))
  vim.bo[buffer].filetype = 'bpmn'
end

---@param rest string
---@param buffer integer
local function export(rest, buffer)
  local own = vim.api.nvim_buf_get_name(buffer)
  if own == '' and rest == '' then
    return server.complain('this buffer has no name, so give the picture one')
  end
  local beside = own:gsub('%.bpmn[^/\\]*$', '') .. '.svg'
  local path = rest ~= '' and vim.fs.normalize(rest) or beside
  local format = path:lower():match('%.(%a+)$')
  if format ~= 'svg' and format ~= 'png' then
    return server.complain('the name must end in .svg or .png')
  end
  server.command(buffer, 'bpmn.render', { format = format }, function(picture)
    local file, failure = io.open(path, 'wb')
    if not file then
      return server.complain(tostring(failure))
    end
    assert(file:write(picture.svg or vim.base64.decode(picture.png)))
    assert(file:close())
    vim.notify('bpmn: wrote ' .. path)
  end)
end

---@param rest string
---@param buffer integer
local function label(rest, buffer)
  server.command(buffer, 'bpmn.locate', { position = server.cursor() }, function(spot)
    local id = spot.elements[1]
    if not id then
      return server.complain('put the cursor in a node, flow, lane or pool first')
    end
    ---@param text string?
    local function set(text)
      if text then
        local values = { [spot.labelKey] = (text:gsub('\\n', '\n')) }
        server.command(buffer, 'bpmn.apply', { ops = { { op = 'set', id = id, values = values } } })
      end
    end
    if rest ~= '' then
      return set(rest)
    end
    vim.ui.input({ prompt = 'Label: ', default = (spot.label:gsub('\n', '\\n')) }, set)
  end)
end

local function restart()
  for _, client in ipairs(vim.lsp.get_clients({ name = 'bpmn' })) do
    local buffers = vim.tbl_keys(client.attached_buffers)
    client:stop(true)
    for _, buffer in ipairs(buffers) do
      vim.lsp.start(client.config, { bufnr = buffer })
    end
  end
end

---@type table<string, bpmn.Subcommand>
local SUBCOMMANDS = {
  preview = {
    run = preview,
    complete = function(lead)
      return starting_with(lead, { 'url' })
    end,
  },
  new = {
    run = new,
    complete = function(lead)
      return starting_with(lead, TARGETS)
    end,
  },
  layout = {
    run = function(_, buffer)
      server.command(buffer, 'bpmn.layout', {})
    end,
  },
  export = {
    run = export,
    complete = function(lead)
      return vim.fn.getcompletion(lead, 'file')
    end,
  },
  label = { run = label },
  restart = { run = restart },
  log = {
    run = function()
      vim.cmd.split(vim.fn.fnameescape(vim.lsp.log.get_filename()))
    end,
  },
}

---@type string[]
local NAMES = vim.tbl_keys(SUBCOMMANDS)
table.sort(NAMES)

---@param arguments string
function M.run(arguments)
  local name, rest = arguments:match('^%s*(%S*)%s*(.-)%s*$')
  if not SUBCOMMANDS[name] then
    return server.complain(('there is no `%s`; use one of %s'):format(name, table.concat(NAMES, ', ')))
  end
  SUBCOMMANDS[name].run(rest, vim.api.nvim_get_current_buf())
end

---@param lead string The word at the cursor.
---@param line string The whole command line.
---@return string[]
function M.complete(lead, line)
  local name = line:match('Bpmn%s+(%S+)%s')
  if not name then
    return starting_with(lead, NAMES)
  end
  local complete = SUBCOMMANDS[name] and SUBCOMMANDS[name].complete
  return complete and complete(lead) or {}
end

return M
