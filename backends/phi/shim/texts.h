// How the shim hands text and exceptions to ctypes.
#pragma once

#include <string>

#include "paddle/common/enforce.h"

#define EXPORT extern "C" __attribute__((visibility("default")))

inline const char* keep(std::string text) {
  thread_local std::string kept;
  kept = std::move(text);
  return kept.c_str();
}

// The message of what `work` throws, or null. No exception may reach ctypes.
template <typename Work>
const char* attempt(Work work) {
  try {
    work();
    return nullptr;
  } catch (const common::enforce::EnforceNotMet& error) {
    return keep(error.simple_error_str());
  } catch (const std::exception& error) {
    return keep(error.what());
  } catch (...) {
    return "the kernel threw something that is no std::exception";
  }
}
