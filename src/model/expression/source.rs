//! A formula as source code in another language.

use super::{Expression, Function, Node, Operator};

/// A language that formulas can be written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// JavaScript.
    JavaScript,
    /// Lua, with a function `pow` in scope.
    Lua,
    /// Python, with `math` imported.
    Python,
    /// C#.
    CSharp,
}

/// How tightly a piece of source holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Negation,
    Atom,
}

impl Expression {
    /// As source code, with these names for its parameters.
    pub fn to_source(&self, language: Language, parameters: &[String]) -> String {
        Writer {
            language,
            variables: self.variables,
            parameters,
        }
        .write(&self.root)
        .0
    }
}

struct Writer<'a> {
    language: Language,
    variables: &'a [&'a str],
    parameters: &'a [String],
}

impl Writer<'_> {
    fn write(&self, node: &Node) -> (String, Binding) {
        match node {
            // C# divides whole numbers without a remainder.
            Node::Number(number) if self.language == Language::CSharp || number.abs() >= 1e9 => {
                (format!("{number:?}"), Binding::Atom)
            }
            Node::Number(number) => (number.to_string(), Binding::Atom),
            Node::Variable(place) => (self.variables[*place].to_owned(), Binding::Atom),
            Node::Parameter(place) => (self.parameters[*place].clone(), Binding::Atom),
            Node::Applied(Function::Negate, inner) => (
                format!("-{}", self.within(inner, Binding::Atom)),
                Binding::Negation,
            ),
            Node::Applied(function, inner) => {
                self.call(function.into(), std::slice::from_ref(inner))
            }
            Node::Combined(operator, operands) => {
                let (sign, binding, tighter) = match operator {
                    Operator::Add => ('+', Binding::Sum, Binding::Product),
                    Operator::Subtract => ('-', Binding::Sum, Binding::Product),
                    Operator::Multiply => ('*', Binding::Product, Binding::Negation),
                    Operator::Divide => ('/', Binding::Product, Binding::Negation),
                    Operator::Power => return self.call("pow", &operands[..]),
                    Operator::Min => return self.call("min", &operands[..]),
                    Operator::Max => return self.call("max", &operands[..]),
                };
                let (left, right) = (
                    self.within(&operands[0], binding),
                    self.within(&operands[1], tighter),
                );
                (format!("{left} {sign} {right}"), binding)
            }
        }
    }

    /// In brackets, unless it holds together as tightly as `least`.
    fn within(&self, node: &Node, least: Binding) -> String {
        match self.write(node) {
            (source, binding) if binding < least => format!("({source})"),
            (source, _) => source,
        }
    }

    fn call(&self, function: &str, arguments: &[Node]) -> (String, Binding) {
        let name = match (self.language, function) {
            (Language::Lua, "pow") | (Language::Python, "abs" | "min" | "max") => {
                function.to_owned()
            }
            (Language::Lua | Language::Python, _) => format!("math.{function}"),
            (Language::JavaScript, _) => format!("Math.{function}"),
            (Language::CSharp, _) => format!(
                "System.Math.{}{}",
                function[..1].to_uppercase(),
                &function[1..]
            ),
        };
        let arguments: Vec<String> = arguments
            .iter()
            .map(|argument| self.write(argument).0)
            .collect();
        (format!("{name}({})", arguments.join(", ")), Binding::Atom)
    }
}
