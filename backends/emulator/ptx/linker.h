// Turns a kernel's text into a Program: its names, scopes and labels. instructions/ gives each statement its work.
#pragma once

#include <array>
#include <deque>

#include "program.h"

namespace gpu {

// Dynamic shared memory starts here, and static arrays lie below it, far enough apart to tell an overrun of one.
constexpr Word kDynamicShared = 1 << 22, kSharedGap = 1 << 12;
// Arguments and results pass between functions through so many bytes of local memory.
constexpr size_t kPassedBytes = 512;

struct Operand {
  // Several for `{a, b}`, `(a, b)` and `a|b`. A negative number starts with its minus sign.
  std::vector<std::string> atoms;
  bool negated = false, listed = false;
  Word offset = 0;
};

class Linker {
 public:
  Program program;
  Module& module;
  // The function that is being decoded, and the register that holds where it returns to.
  const Function* function = nullptr;
  int return_register = -1;
  // Defined by instructions/table.h.
  void decode(std::string_view opcode, const std::vector<Operand>& operands);
  void begin_function();

  Linker(Module& source, const Function& entry) : module(source) {
    program.module = &module, program.entry = &entry;
    link(entry);
    for (; !waiting_.empty(); waiting_.pop_front()) read(*waiting_.front());
    program.survey_barriers();
    if (program.code.size() >> 19) refuse(text(program.name(), " has more instructions than the emulator can number"));
  }

  void link(const Function& callee) {
    if (program.starts.emplace(module.address_of(callee), -1).second) waiting_.push_back(&callee);
  }

  Instruction& add() {
    program.code.emplace_back().place = place_;
    return program.code.back();
  }

  int new_register(int bits) {
    program.widths.push_back(bits);
    return program.widths.size() - 1;
  }

  int constant(Word value) {
    const auto [found, fresh] = constants_.emplace(value, program.widths.size());
    if (fresh) program.constants.emplace_back(new_register(64), value);
    return found->second;
  }

  int carry() { return carry_ < 0 ? carry_ = new_register(1) : carry_; }
  // Holds where a call returns to, until the callee has taken it.
  int link_register() { return link_ < 0 ? link_ = new_register(16) : link_; }
  Word passed() { return passed_ ?: passed_ = local(kPassedBytes, 16); }

  // A register, a number, a special register, or the address of a variable.
  int register_of(const std::string& atom, const Type& type) {
    const bool negative = atom[0] == '-';
    if (is_number(atom.substr(negative))) return constant(number(atom.substr(negative), negative, type));
    if (atom == "_") return new_register(64);
    if (atom == "WARP_SZ") return constant(kWarp);
    const size_t stem = atom.find_last_not_of("0123456789") + 1;
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (const auto found = scope->registers.find(atom); found != scope->registers.end()) return found->second;
      if (const auto found = scope->variables.find(atom); found != scope->variables.end())
        return constant(found->second.at);
      for (size_t size = stem; size < atom.size(); ++size) {
        const auto range = scope->ranges.find(atom.substr(0, size));
        if (range != scope->ranges.end()) return scope->registers[atom] = new_register(range->second);
      }
    }
    if (atom[0] == '%') return special(atom);
    if (const Function* callee = module.function(atom)) link(*callee);
    const auto found = module.variables.find(atom);
    return constant(found != module.variables.end() && found->second.storage.space == "shared"
                        ? shared(found->second)
                        : module.address_of(atom));
  }

  const Slot* variable(const std::string& name) const {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (const auto found = scope->variables.find(name); found != scope->variables.end()) return &found->second;
    }
    return nullptr;
  }

  // `found` is called with the label's place, once that is known.
  void at_label(const std::string& label, std::function<void(int)> found) {
    scopes_.back().wanted.emplace_back(label, std::move(found));
  }

  const std::vector<std::string>& targets(const std::string& label) { return target_lists_[label]; }

 private:
  struct Scope {
    std::unordered_map<std::string, int> registers, ranges, labels;
    std::unordered_map<std::string, Slot> variables;
    std::vector<std::pair<std::string, std::function<void(int)>>> wanted;
  };

  void read(const Function& next) {
    function = &next;
    program.starts[module.address_of(next)] = program.code.size();
    scopes_.assign(1, {});
    for (const Variable& each : next.results) declare(each);
    for (const Variable& each : next.parameters) next.entry ? parameter(each) : declare(each);
    begin_function();
    for (Tokens tokens(next.body); !tokens.peek().empty();) statement(tokens);
    add();
    decode("ret", {});
    close_scope();
  }

  void statement(Tokens& tokens) {
    const std::string_view word = tokens.peek();
    if (tokens.take("{")) return void(scopes_.emplace_back());
    if (tokens.take("}")) return close_scope();
    if (tokens.take(";")) return;
    if (word == ".loc") return locate(Tokens(tokens.until('\n')));
    if (word == ".pragma") return void(tokens.until(';'));
    if (word[0] == '.') return declarations(tokens);
    Tokens ahead = tokens;
    ahead.next();
    if (!ahead.take(":")) return instruction(Tokens(tokens.until(';')));
    tokens = ahead;
    if (tokens.peek() == ".callprototype" || tokens.peek() == ".calltargets") tokens.until(';');
    if (!tokens.take(".branchtargets")) return void(scopes_.back().labels[std::string(word)] = program.code.size());
    do target_lists_[std::string(word)].emplace_back(tokens.next());
    while (tokens.take(","));
  }

  void instruction(Tokens tokens) {
    add();
    if (tokens.take("@")) {
      const Lanes inverted = tokens.take("!") ? kAllLanes : 0;
      const int guard = register_of(std::string(tokens.next()), kTypes[0]);
      program.code.back().guard = guard, program.code.back().inverted = inverted;
    }
    std::string opcode(tokens.next());
    while (tokens.peek().substr(0, 1) == "." || tokens.peek().substr(0, 2) == "::") opcode += tokens.next();
    std::vector<Operand> operands;
    for (int depth = 0, sign = 1, adds = 0; !tokens.peek().empty();) {
      const std::string_view word = tokens.next();
      if (operands.empty() || (word == "," && !depth)) operands.emplace_back(), adds = 0;
      Operand& operand = operands.back();
      depth += (word == "{" || word == "(" || word == "[") - (word == "}" || word == ")" || word == "]");
      operand.listed |= word == "(";
      operand.negated |= word == "!";
      if (word == "-") sign = -1;
      if (word == "+") adds = 1;
      if (word.size() == 1 && std::strchr("{}()[],!-+|", word[0])) continue;
      if (adds && is_number(word)) {
        operand.offset += number(word, sign < 0);
      } else {
        operand.atoms.push_back((sign < 0 ? "-" : "") + std::string(word));
      }
      sign = 1;
    }
    decode(opcode, operands);
  }

  void declarations(Tokens& tokens) {
    const Storage storage(tokens);
    // An instruction that uses what is not declared is refused.
    if (!storage.type || (storage.space == "reg" && storage.count > 1)) return void(tokens.until(';'));
    do {
      const Variable variable(storage, tokens);
      if (!tokens.take("<")) {
        declare(variable);
        continue;
      }
      scopes_.back().ranges[std::string(variable.name)] = storage.type->bits * storage.type->count;
      tokens.until('>');
    } while (tokens.take(","));
  }

  void declare(const Variable& variable) {
    const std::string name(variable.name);
    const Storage& storage = variable.storage;
    if (storage.space == "reg") return void(scopes_.back().registers[name] = new_register(8 * variable.size));
    const Word at = storage.space == "shared" ? shared(variable) : local(variable.size, storage.alignment);
    scopes_.back().variables[name] = {name, at, variable.size};
  }

  static size_t aligned(size_t at, size_t alignment) { return (at + alignment - 1) / alignment * alignment; }

  void parameter(const Variable& variable) {
    const size_t at = aligned(program.parameter_bytes, variable.storage.alignment);
    program.parameter_bytes = at + variable.size;
    program.parameters.push_back({std::string(variable.name), at, variable.size});
    scopes_.back().variables[std::string(variable.name)] = {"", kParameters + at, variable.size};
  }

  Word local(size_t size, size_t alignment) {
    program.local_bytes = aligned(program.local_bytes, alignment) + size;
    return kLocal + program.local_bytes - size;
  }

  Word shared(const Variable& variable) {
    if (variable.storage.external) return kDynamicShared;
    const auto [found, fresh] = shared_.emplace(variable.name, 0);
    if (!fresh) return found->second;
    const size_t end = program.shared.empty() ? 0 : program.shared.back().at + program.shared.back().size;
    program.shared.push_back(
        {Program::plain_name(variable.name), aligned(end + kSharedGap, kSharedGap), variable.size});
    return found->second = program.shared.back().at;
  }

  int special(const std::string& name);

  void close_scope() {
    Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    for (auto& [label, found] : scope.wanted) {
      if (scope.labels.count(label))
        found(scope.labels[label]);
      else if (!scopes_.empty())
        at_label(label, found);
      else
        refuse(text("the label ", label, " is not defined"));
    }
  }

  // `.loc FILE LINE COLUMN`, with `inlined_at FILE LINE COLUMN` if an earlier .loc is its caller.
  void locate(Tokens line) {
    const auto position = [&] {
      line.next();
      return std::array<Word, 3>{number(line.next()), number(line.next()), number(line.next())};
    };
    const auto own = position();
    while (!line.peek().empty() && line.peek() != "inlined_at") line.next();
    int caller = 0;
    if (!line.peek().empty()) {
      const auto call = position();
      if (!(caller = positions_[call])) caller = add_place({call[0], call[1], 0});
    }
    positions_[own] = place_ = add_place({own[0], own[1], caller});
  }

  int add_place(const Place& place) {
    program.places.push_back(place);
    return program.places.size() - 1;
  }

  std::deque<const Function*> waiting_;
  std::vector<Scope> scopes_;
  std::unordered_map<Word, int> constants_;
  std::map<std::string, int> specials_;
  std::map<std::string_view, Word> shared_;
  std::map<std::string, std::vector<std::string>> target_lists_;
  std::map<std::array<Word, 3>, int> positions_;
  int place_ = 0, carry_ = -1, link_ = -1;
  Word passed_ = 0;
};

}  // namespace gpu
