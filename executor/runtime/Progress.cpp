#include "executor/runtime/Progress.h"

#include "llvm/Support/Process.h"

#include <sys/ioctl.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace wavefold::runtime {
namespace {

void show(const std::string &Text, const char *End) {
  // A line that wraps cannot be erased.
  winsize Window = {};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &Window);
  int Width = (Window.ws_col != 0 ? Window.ws_col : 80) - 1;
  fprintf(stderr, "\r%.*s\033[K%s", Width, ("wavefold-verify: " + Text).c_str(), End);
}

} // namespace

void Progress::update(function_ref<std::string()> Describe) {
  if (Clock::now() - std::max(LastShown, LastEnd) < 500ms ||
      !sys::Process::StandardErrIsDisplayed())
    return;
  show(Describe(), "");
  LastShown = Clock::now();
  IsShown = true;
}

void Progress::endLaunch(function_ref<std::string()> Describe) {
  clear();
  LastEnd = Clock::now();
  if (LastEnd - LastShown < 5s)
    return;
  LastShown = LastEnd;
  if (sys::Process::StandardErrIsDisplayed())
    show(Describe(), "\n");
}

void Progress::clear() {
  if (std::exchange(IsShown, false))
    fputs("\r\033[K", stderr);
}

} // namespace wavefold::runtime
