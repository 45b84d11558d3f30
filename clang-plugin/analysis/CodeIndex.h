// What the checks need to know about the user's code, gathered in one pass over it.
#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include <deque>
#include <unordered_map>

namespace wavefold {

/// A function with its lambdas, or all the code outside functions. A template shares nodes with
/// its instantiations, so a node has a parent only within a body.
struct Body {
  using Node = llvm::PointerUnion<const clang::Stmt *, const clang::Decl *>;

  /// Null outside functions.
  const clang::FunctionDecl *Function = nullptr;
  bool IsInstantiation = false;
  std::vector<const clang::Expr *> Expressions;
  llvm::DenseMap<Node, Node> Parents;

  /// The parent, if it is a statement or an expression of that class.
  template <class T = clang::Stmt> const T *parent(Node Child) const {
    return llvm::dyn_cast_if_present<T>(
        llvm::dyn_cast_if_present<const clang::Stmt *>(Parents.lookup(Child)));
  }
  /// The parent, if it is a declaration of that class.
  template <class T = clang::Decl> const T *owner(Node Child) const {
    return llvm::dyn_cast_if_present<T>(
        llvm::dyn_cast_if_present<const clang::Decl *>(Parents.lookup(Child)));
  }
  /// \p E with the parentheses and implicit casts around it.
  const clang::Expr *wrapped(const clang::Expr &E) const;
  /// The expression of that class that has \p E as an operand.
  template <class T> const T *user(const clang::Expr &E) const { return parent<T>(wrapped(E)); }
  /// The variable or field that \p E initialises or is assigned to.
  const clang::ValueDecl *destination(const clang::Expr &E) const;
  bool isWithin(const clang::Expr &E, const clang::Stmt &Outer) const;
  /// Whether this is a function or an instantiation, where types are known.
  bool isCompiled() const { return Function && !Function->isTemplated(); }
  /// Whether it is a kernel, or a function for the GPU alone.
  bool runsOnGpu() const;
};

struct Reference {
  const Body *In;
  const clang::Expr *Where;
};

/// An initialiser or assignment of a variable or field, an argument for a parameter, or a
/// function's returned value. Only numbers and dim3s have them.
struct Definition {
  /// Null where the change is unknown, as after taking an address.
  const clang::Expr *Value;
  clang::BinaryOperatorKind How = clang::BO_Assign;
  /// The mention of the variable that is changed. Null for a first value.
  const clang::Expr *Target = nullptr;
  /// Null in a library.
  const Body *In = nullptr;
};

class CodeIndex {
public:
  explicit CodeIndex(clang::ASTContext &Context);

  /// Those outside system headers.
  const std::deque<Body> &bodies() const { return Bodies; }
  /// Null for a function that is not the user's.
  const Body *bodyOf(const clang::FunctionDecl &Function) const {
    return ByFunction.lookup(Function.getCanonicalDecl());
  }

  llvm::ArrayRef<Reference> referencesTo(const clang::ValueDecl &D) const;
  /// The calls and launches from other functions. One in a template counts once it is instantiated.
  llvm::SmallVector<Reference> callsOf(const Body &Callee) const;
  llvm::ArrayRef<Definition> definitionsOf(const clang::ValueDecl &D) const;
  /// Adds the definitions in one function from a system header.
  void readLibraryFunction(const clang::FunctionDecl &Function);

private:
  class Builder;

  std::deque<Body> Bodies;
  llvm::DenseMap<const clang::Decl *, const Body *> ByFunction;
  llvm::DenseSet<const clang::Decl *> LibraryFunctions;
  llvm::DenseMap<const clang::Decl *, llvm::SmallVector<Reference, 2>> References;
  /// Its entries stay in place while library functions add others.
  std::unordered_map<const clang::Decl *, llvm::SmallVector<Definition, 1>> Definitions;
};

/// The variable, field or function that \p E names, or null.
const clang::ValueDecl *namedDecl(const clang::Expr &E);

} // namespace wavefold
