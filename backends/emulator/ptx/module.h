// One PTX file. It is only indexed here, since a check launches few of the thousands of kernels that it may hold.
#pragma once

#include "../machine/memory.h"
#include "tokens.h"

namespace gpu {

struct Function {
  std::string_view name, body;
  std::vector<Variable> results, parameters;
  bool entry = false;
  // From __launch_bounds__, or 0.
  size_t most_threads = 0;
};

class Module {
 public:
  std::vector<Function> functions;
  std::map<std::string_view, Variable> variables;
  std::map<Word, std::string_view> files;
  // As 80 for sm_80.
  int target = 0;

  Module(std::string source, Memory& memory) : source_(std::move(source)), memory_(memory) {
    for (Tokens tokens(source_); !tokens.peek().empty();) statement(tokens);
  }

  const Function* function(std::string_view name) const {
    const auto found = indices_.find(name);
    return found == indices_.end() ? nullptr : &functions[found->second];
  }

  Word address_of(const Function& function) const { return kCode + (&function - functions.data()); }

  // Of a global or constant variable, which gets its memory when it is first used.
  Word address_of(std::string_view name) {
    if (const auto found = addresses_.find(name); found != addresses_.end()) return found->second;
    if (const Function* named = function(name)) return address_of(*named);
    const auto found = variables.find(name);
    if (found == variables.end() || found->second.storage.external) refuse(text("nothing defines ", name));
    const Variable& variable = found->second;
    Region& region = *memory_.allocate(variable.size, std::string(name));
    region.states.clear();
    std::memset(region.data, 0, variable.size);
    addresses_[variable.name] = region.start;
    initialise(variable, region.data);
    return region.start;
  }

 private:
  void statement(Tokens& tokens) {
    const std::string_view word = tokens.peek();
    if (word == ".version" || word == ".address_size" || word == ".target" || word == ".file") {
      Tokens line(tokens.until('\n'));
      line.next();
      const std::string_view first = line.next(), second = line.next();
      if (word == ".target") target = number(first.substr(3));
      if (word == ".file") files[number(first)] = second.substr(1, second.size() - 2);
    } else if (word == ".section") {
      while (tokens.peek() != "{") tokens.next();
      tokens.braced();
    } else if (word == ".entry" || word == ".func") {
      read_function(tokens);
    } else if (word == ".visible" || word == ".weak" || word == ".common" || is_external_function(tokens)) {
      tokens.next();
    } else if (const Storage storage(tokens); storage.type) {
      Variable variable(storage, tokens);
      variable.initial = tokens.until(';');
      variables.insert_or_assign(variable.name, variable);
    } else {
      tokens.until(';');
    }
  }

  static bool is_external_function(Tokens ahead) { return ahead.take(".extern") && ahead.peek() == ".func"; }

  void read_function(Tokens& tokens) {
    Function function;
    function.entry = tokens.next() == ".entry";
    function.results = listed(tokens);
    function.name = tokens.next();
    function.parameters = listed(tokens);
    while (tokens.peek() != "{" && !tokens.peek().empty()) {
      const std::string_view word = tokens.next();
      if (word == ";") return;
      if (word == ".pragma") tokens.until(';');
      if (word != ".maxntid" && word != ".reqntid") continue;
      for (function.most_threads = number(tokens.next()); tokens.take(",");)
        function.most_threads *= number(tokens.next());
    }
    function.body = tokens.braced();
    indices_[function.name] = functions.size();
    functions.push_back(function);
  }

  static std::vector<Variable> listed(Tokens& tokens) {
    std::vector<Variable> found;
    if (!tokens.take("(")) return found;
    while (!tokens.take(")")) {
      const Storage storage(tokens);
      found.emplace_back(storage, tokens);
      tokens.take(",");
    }
    return found;
  }

  // Numbers and addresses. `0xFF00(name)` is one byte of an address.
  void initialise(const Variable& variable, uint8_t* data) {
    const Type& type = *variable.storage.type;
    size_t at = 0;
    for (Tokens tokens(variable.initial); !tokens.peek().empty() && at < variable.size;) {
      if (tokens.take("=") || tokens.take("{") || tokens.take("}") || tokens.take(",")) continue;
      const bool negative = tokens.take("-");
      Word value = is_number(tokens.peek()) ? number(tokens.next(), negative, type) : pointer(tokens);
      if (tokens.take("(")) value = (pointer(tokens) & value) >> __builtin_ctzll(value), tokens.next();
      std::memcpy(data + at, &value, type.bytes());
      at += type.bytes();
    }
  }

  Word pointer(Tokens& tokens) {
    const bool generic = tokens.take("generic") && tokens.take("(");
    const Word address = address_of(tokens.next());
    if (generic) tokens.next();
    return address + (tokens.take("+") ? number(tokens.next()) : 0);
  }

  const std::string source_;
  Memory& memory_;
  std::unordered_map<std::string_view, size_t> indices_;
  std::unordered_map<std::string_view, Word> addresses_;
};

}  // namespace gpu
